CREATE TABLE account (
  id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  email VARCHAR(120) NOT NULL UNIQUE,
  password_hash VARCHAR(200) NOT NULL,
  secretary BOOLEAN NOT NULL
);

CREATE TABLE token (
  fingerprint CHAR(64) PRIMARY KEY,
  account_id INT NOT NULL REFERENCES account,
  expires_at TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE division (
  id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(60) NOT NULL
);

CREATE TABLE team (
  id INT AUTO_INCREMENT PRIMARY KEY,
  division_id INT NOT NULL REFERENCES division,
  captain_id INT UNIQUE REFERENCES account,
  name VARCHAR(60) NOT NULL UNIQUE,
  ground VARCHAR(200) NOT NULL
);

CREATE TABLE player (
  id INT AUTO_INCREMENT PRIMARY KEY,
  team_id INT NOT NULL REFERENCES team,
  name VARCHAR(80) NOT NULL,
  shirt INT NOT NULL,
  UNIQUE (team_id, shirt)
);

CREATE TABLE fixture (
  id INT AUTO_INCREMENT PRIMARY KEY,
  home_id INT NOT NULL REFERENCES team,
  away_id INT NOT NULL REFERENCES team,
  played_on DATE NOT NULL,
  home_goals INT,
  away_goals INT,
  agreed BOOLEAN DEFAULT FALSE NOT NULL,
  UNIQUE (home_id, away_id)
);

CREATE TABLE appearance (
  fixture_id INT REFERENCES fixture,
  player_id INT REFERENCES player,
  goals INT NOT NULL,
  cards INT NOT NULL,
  PRIMARY KEY (fixture_id, player_id)
);

CREATE VIEW card AS
SELECT f.id, h.division_id, f.played_on, h.ground, f.home_id, h.name AS home, f.away_id, a.name AS away,
  f.home_goals, f.away_goals, f.agreed
FROM fixture f JOIN team h ON h.id = f.home_id JOIN team a ON a.id = f.away_id;
