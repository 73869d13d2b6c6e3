-- Reads the rows of given players on a board. Follows read.lua.
--
-- ARGV[2]   the board
-- ARGV[3]   the whole board that it is a part of
-- ARGV[4]   the number of C6 seats on that
-- ARGV[5…]  the players
--
-- Returns {batch, size, seat score, entries}, with {player, score, row, how many
-- score above, how many below} for each player who is on the board.

local board = generation .. ARGV[2]
local scores = redis.call('ZMSCORE', board, unpack(ARGV, 5))
local rows = redis.call('HMGET', generation .. 'rows', unpack(ARGV, 5))
local entries = {}
for i, score in ipairs(scores) do
  if score then
    entries[#entries + 1] = {ARGV[4 + i], score, rows[i], countAbove(board, score), countBelow(board, score)}
  end
end
return {batch, redis.call('ZCARD', board), seatScore(ARGV[3], ARGV[4]), entries}
