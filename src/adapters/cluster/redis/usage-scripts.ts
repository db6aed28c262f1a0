// Lua that runs inside Redis, on its clock, so that the replicas' own clocks do not matter.
//
// KEYS[1] is a caller's running calls: for each replica, "<count> <when that lapses>". A replica always writes its
// whole count, so a lost command, a dead replica or an emptied Redis puts itself right.
// KEYS[2] is the caller's token bucket.

const PRELUDE = `
local replica, count, lease = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function report()
  if count == 0 then return redis.call('HDEL', KEYS[1], replica) end
  redis.call('HSET', KEYS[1], replica, count .. ' ' .. (now + lease))
  redis.call('PEXPIRE', KEYS[1], lease)
end
`;

export const REPORT = `${PRELUDE} report()`;

export const TOO_MANY_RUNNING = -1;

/** Gives 0 for an admitted call, `TOO_MANY_RUNNING`, or the milliseconds until the bucket has a token. */
export const ADMIT = `${PRELUDE}
local cap, perSecond, burst = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])

if cap > 0 then
  local total, fields = count, redis.call('HGETALL', KEYS[1])
  for i = 1, #fields, 2 do
    local theirs, lapses = string.match(fields[i + 1], '(%d+) (%d+)')
    if tonumber(lapses) <= now then redis.call('HDEL', KEYS[1], fields[i])
    elseif fields[i] ~= replica then total = total + theirs end
  end
  if total > cap then return ${TOO_MANY_RUNNING} end
end

if perSecond > 0 then
  local bucket = redis.call('HMGET', KEYS[2], 'tokens', 'at')
  local tokens = math.min(burst, (bucket[1] or burst) + math.max(0, now - (bucket[2] or now)) * perSecond / 1000)
  if tokens < 1 then return math.ceil((1 - tokens) * 1000 / perSecond) end
  redis.call('HSET', KEYS[2], 'tokens', tokens - 1, 'at', now)
  redis.call('PEXPIRE', KEYS[2], math.ceil((burst - tokens + 1) * 1000 / perSecond))
end

if cap > 0 then report() end
return 0
`;
