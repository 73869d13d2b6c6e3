-- The first lines of a script that reads a board's rows. Follows read.lua.
--
-- ARGV[3]  the board
-- ARGV[4]  a board whose leaders are to be told from the rest, or empty
-- ARGV[5]  the index of its last leader
-- ARGV[6]  1 if each row ends with the eight bytes of its score, and else 0
--
-- Such a script returns {batch, size, the least score of a leader, …}.

local board, rows = key(ARGV[3]), key('rows')
local size = redis.call('ZCARD', board)

local leaders = ARGV[4] ~= '' and key(ARGV[4])
local least = leaders and (redis.call('ZREVRANGE', leaders, ARGV[5], ARGV[5], 'WITHSCORES')[2] or '-inf')

