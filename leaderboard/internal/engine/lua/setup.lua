-- Reports what Pitboard must know of how Redis is set up.
--
-- KEYS[1]   the state
-- ARGV[1…]  commands, each after its length. They are not run.
--
-- Returns {the commands that this user may not run, the text of INFO memory}.
-- Each command is given by its position, from 0. The text is left out if there are any.

local denied = {}
local i, position = 1, 0
while i <= #ARGV do
  local last = i + ARGV[i]
  if not redis.acl_check_cmd(unpack(ARGV, i + 1, last)) then
    denied[#denied + 1] = position
  end
  i, position = last + 1, position + 1
end
return {denied, #denied == 0 and redis.call('INFO', 'memory')}
