import { achievementActions } from './achievements.js';
import { awardActions } from './awards.js';

export default [...achievementActions, ...awardActions];
