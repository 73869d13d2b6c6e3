-- Reads the rows of given members on a board. Follows view.lua.
--
-- ARGV[7…]  the members
--
-- Returns {batch, size, least, entries}, with {member, score, row, how many score
-- above, how many below} for each member who is on the board.

local members = {unpack(ARGV, 7)}
local shown = redis.call('HMGET', rows, unpack(members))
local entries = {}
for i, score in ipairs(redis.call('ZMSCORE', board, unpack(members))) do
  if score then
    entries[#entries + 1] = {members[i], score, shown[i], countAbove(board, score), countBelow(board, score)}
  end
end
return {batch, size, least, entries}
