executable('gst-cl-demo', 'main.c', 'pipeline.c', dependencies: gst_dep)
