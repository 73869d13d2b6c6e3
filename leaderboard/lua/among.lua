-- Reads the rows of given players on a board. Follows read.lua.
--
-- ARGV[2]   the board
-- ARGV[3]   the whole board that it is a part of, or empty if ranks there are not wanted
-- ARGV[4…]  the players
--
-- Returns {batch, size, entries}, with {player, score, row, how many score above,
-- how many below, rank on the whole board} for each player who is on the board.

local board = generation .. ARGV[2]
local scores = redis.call('ZMSCORE', board, unpack(ARGV, 4))
local rows = redis.call('HMGET', generation .. 'rows', unpack(ARGV, 4))
local entries = {}
for i, score in ipairs(scores) do
  if score then
    entries[#entries + 1] = {ARGV[3 + i], score, rows[i], countAbove(board, score), countBelow(board, score), wholeRank(score)}
  end
end
return {batch, redis.call('ZCARD', board), entries}
