'use strict';

const app = require('./app');
const config = require('./config');
const seed = require('./db/seed');

seed().then(() => {
  app.listen(config.port, '127.0.0.1', () => {
    console.log(`Roomly is listening on port ${config.port}`);
  });
});
