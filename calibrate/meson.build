option_sources = files('options.c')

command_sources = option_sources + files(
  'guard.c',
  'help.c',
  'initdb.c',
  'load.c',
  'log.c',
  'main.c',
  'measure.c',
  'observer.c',
  'output.c',
  'stop.c',
  'target.c',
)
