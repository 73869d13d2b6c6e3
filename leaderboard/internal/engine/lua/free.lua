-- Deletes some of the keys of a league that nobody serves.
--
-- KEYS[1]   the state
-- ARGV[1]   SCAN's cursor; 0 for the first step
-- ARGV[2]   the pattern of the family's keys
-- ARGV[3]   how many keys to go through
--
-- Returns the next cursor, or 0 at the end.

-- The state goes first, so a node that comes back finds the copy lost. It then
-- writes a new state, and from there on the keys are its own.
if ARGV[1] == '0' then
  redis.call('UNLINK', KEYS[1])
elseif redis.call('EXISTS', KEYS[1]) == 1 then
  return '0'
end

local found = redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', ARGV[3])
for _, key in ipairs(found[2]) do
  redis.call('UNLINK', key)
end
return found[1]
