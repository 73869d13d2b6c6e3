-- Counts a board's rows, and those of each group. Follows read.lua.
--
-- ARGV[4]   the board
-- ARGV[5…]  fields of the tallies, if any
--
-- Returns {batch, size, the fields' counts}.

local size = redis.call('ZCARD', family .. ARGV[4])
return {batch, size, ARGV[5] and redis.call('HMGET', family .. 'grades', unpack(ARGV, 5))}
