templates = custom_target(
  'templates',
  input: [
    'alter-system.sql.in',
    'build-recipe.txt.in',
    'fragment.conf.in',
    'parameters.yaml.in',
    'report.html.in',
  ],
  output: 'templates.c',
  command: [find_program('embed'), '@INPUT@'],
  capture: true,
)
