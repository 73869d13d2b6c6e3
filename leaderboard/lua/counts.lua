-- Counts a board's rows, and those of each earned grade. Follows read.lua.
--
-- ARGV[2]   the board
-- ARGV[3…]  fields of the grades hash, if any
--
-- Returns {batch, size, the fields' counts}.

local size = redis.call('ZCARD', generation .. ARGV[2])
return {batch, size, ARGV[3] and redis.call('HMGET', generation .. 'grades', unpack(ARGV, 3))}
