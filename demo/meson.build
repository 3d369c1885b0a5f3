executable('gst-cl-demo', 'main.c', 'pipeline.c', 'progress.c',
  c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  dependencies: gst_dep)
