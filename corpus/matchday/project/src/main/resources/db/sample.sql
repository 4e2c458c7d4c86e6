INSERT INTO division (name) VALUES ('Premier'), ('Division One'), ('Veterans');

INSERT INTO team (division_id, name, ground) VALUES
  (1, 'Gasworks Athletic', 'Canal Fields'),
  (1, 'Red Lion Rovers', 'Canal Fields'),
  (1, 'Northgate Wanderers', 'Northgate Rec');

INSERT INTO player (team_id, name, shirt) VALUES
  (1, 'Sample Striker', 9), (2, 'Sample Defender', 5), (3, 'Sample Winger', 11);

INSERT INTO fixture (home_id, away_id, played_on, home_goals, away_goals, agreed) VALUES
  (1, 2, '2026-09-06', 3, 1, TRUE),
  (3, 1, '2026-09-13', 2, 2, TRUE),
  (2, 3, '2026-09-20', NULL, NULL, FALSE);

INSERT INTO appearance VALUES (1, 1, 2, 0), (1, 2, 1, 2), (2, 1, 2, 0), (2, 3, 1, 1);
