BEGIN TRANSACTION;
CREATE TABLE moves (
    key TEXT, number INTEGER, seat INTEGER, move TEXT, rolls TEXT, PRIMARY KEY (key, number)
);
INSERT INTO "moves" VALUES('BKgyDe1-O5q3uqOe_5PuRQ',0,0,'b2','[]');
CREATE TABLE records (key TEXT PRIMARY KEY, kind TEXT, content TEXT);
INSERT INTO "records" VALUES('bV3ySvHVNRV-Kt8PWkSEbw','RoomRecord','{"key":"bV3ySvHVNRV-Kt8PWkSEbw","link":"4SAOrxRbULF7oZ4jxJ9tDQ","port":0,"tables_opened":1}');
INSERT INTO "records" VALUES('BKgyDe1-O5q3uqOe_5PuRQ','TableRecord','{"key":"BKgyDe1-O5q3uqOe_5PuRQ","link":"1U-CLoi8_QuYlHFwIjT8RA","number":1,"purpose":"[''704ea6286506'', {''bot'': ''random'', ''playtests'': ''''}]","variants":[{"document":{"game":"tic-tac-toe","name":"tic-tac-toe","revision":1,"rules":{"line_loses":false}},"work":null}],"changed":null,"blind":false,"bot":"random","seats":[{"key":"t2uCFH57NJLzsz5XSo6ddw","name":"Ann","bot":"","is_host":false,"student":""},{"key":"aENwkQFzEqDGH6G7P9A2hg","name":"Bob","bot":"","is_host":false,"student":""}],"deal":{"id":"6584ad7520","seed":6745468879379206104,"names":["Ann","Bob"],"helped":false,"undo_for":null},"epoch":2,"playtests":"","kept":{"id":"95193785bd","file":"tic-tac-toe-95193785bd.json","seats":{"t2uCFH57NJLzsz5XSo6ddw":0,"aENwkQFzEqDGH6G7P9A2hg":1}}}');
INSERT INTO "records" VALUES('ITEb7IddniHMEqCyNAF7IQ','Student','{"key":"ITEb7IddniHMEqCyNAF7IQ","name":"Cy","is_teacher":false,"variant":{"document":{"game":"tic-tac-toe","name":"tic-tac-toe","revision":1,"rules":{"line_loses":false}},"work":null},"bot":"","aim":"Longer games.","evidence":"","hand_ins":{}}');
COMMIT;
PRAGMA user_version = 1;
