-- Reads ranks on any boards. Follows read.lua.
--
-- ARGV[2…]  pairs of a board and a player
--
-- Returns {batch, ranks}, with 0 for a player who is not on the board.

local ranks = {}
for i = 2, #ARGV, 2 do
  local board = generation .. ARGV[i]
  local score = redis.call('ZSCORE', board, ARGV[i + 1])
  ranks[#ranks + 1] = score and countAbove(board, score) + 1 or 0
end
return {batch, ranks}
