import { choice, flag, integer, list, text } from '../../core/action/index.js';

/** People leave out the `_type`, and GitLab's pages say "shared" and "specific". */
export const runnerType = choice(['project_type', 'group_type', 'instance_type']).reading((given) => {
  const word = given.trim().toLowerCase().replace('shared', 'instance').replace('specific', 'project');
  return (/^(project|group|instance)$/.test(word) ? `${word}_type` : given) as typeof given;
});

export const runnerSettings = {
  description: text().keepingEmpty(),
  paused: flag('Takes no new jobs'),
  tag_list: list(text()),
  run_untagged: flag('Also takes jobs without tags'),
  locked: flag('Cannot be enabled in other projects'),
  access_level: choice(['not_protected', 'ref_protected'], 'ref_protected: only jobs of protected refs'),
  maximum_timeout: integer('Seconds that a job may take', { minimum: 600 }),
  maintenance_note: text().keepingEmpty(),
};
