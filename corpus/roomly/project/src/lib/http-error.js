'use strict';

/** An error whose message is meant for the person who made the request. */
class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

module.exports = HttpError;
