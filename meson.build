project(
  'pg-calibrate',
  'c',
  version: '0.1.0',
  license: 'PostgreSQL',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DPROGRAM_VERSION="@0@"'.format(meson.project_version()),
  '-Wno-unused-parameter', # callbacks
  '-Wno-missing-field-initializers',
  language: 'c',
)

# For the product, not its tests. CI makes them errors.
strict_warnings = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wpointer-arith',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

subdir('conf-templates')
subdir('lib')
subdir('calibrate')

program = executable(
  'pg-calibrate',
  command_sources,
  c_args: strict_warnings,
  dependencies: library,
  install: true,
)

subdir('man')
subdir('tests')

install_data(
  'scripts/completion.bash',
  install_dir: get_option('datadir') / 'bash-completion/completions',
  rename: 'pg-calibrate',
)
install_data('scripts/capture', 'docs/record.schema.json', install_dir: get_option('datadir') / 'pg-calibrate')
