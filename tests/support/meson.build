support_lib = static_library('support', 'layout.c', 'rig.c', 'suite.c',
  dependencies: [filters_dep, gst_base_dep, gst_check_dep])

support_dep = declare_dependency(link_with: support_lib,
  dependencies: [filters_dep, gst_base_dep, gst_check_dep])
