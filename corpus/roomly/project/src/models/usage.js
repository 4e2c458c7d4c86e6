'use strict';

const db = require('../db');

/** Hours of open meetings by room for one month: the whole team's, or the member's own if they have no team. */
function monthly(user, month) {
  const scope = user.team ? `u.team = '${user.team}'` : `u.id = ${user.id}`;
  const sql = `
    SELECT r.name AS room, COUNT(*) AS meetings, SUM(b.end_minute - b.start_minute) / 60.0 AS hours
    FROM bookings b
    JOIN rooms r ON r.id = b.room_id
    JOIN users u ON u.id = b.user_id
    WHERE substr(b.day, 1, 7) = ? AND NOT b.is_private AND ${scope}
    GROUP BY r.id
    ORDER BY hours DESC`;
  return db.all(sql, month);
}

module.exports = { monthly };
