'use strict';

const express = require('express');

const fields = require('../lib/fields');
const preferences = require('../models/preferences');
const usage = require('../models/usage');
const users = require('../models/users');

const router = express.Router();

router.get('/', (req, res) => {
  res.render('account/settings', { preferences: preferences.forUser(req.user.id) });
});

router.post('/', (req, res) => {
  const name = fields.text(req.body.name, 80) || req.user.name;
  const team = fields.text(req.body.team, 80);
  users.updateProfile(req.user.id, name, team);
  res.redirect('/account');
});

router.get('/usage', (req, res) => {
  const month = fields.text(req.query.month, 7) || fields.today().slice(0, 7);
  res.render('account/usage', { month, rows: usage.monthly(req.user, month) });
});

// The settings page saves each control as it changes.
router.patch('/preferences', (req, res) => {
  preferences.update(req.user.id, req.body);
  res.json(preferences.forUser(req.user.id));
});

module.exports = router;
