// NODE_OPTIONS names this file with --require, as it does the instruments.
if (process.features.require_module) require('./preload.js')
