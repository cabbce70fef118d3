# Writes `source`.cpp from `source`.cpp.in, with the name and text of each file of `folder` in place of @template_entries@.
# An installed program then needs no data files.
function(svmtool_embed folder source)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(template_entries "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    file(READ ${file} text)
    string(APPEND template_entries "      {\"${name}\", R\"template(${text})template\"},\n")
  endforeach()
  get_filename_component(name ${source} NAME)
  configure_file(${source}.cpp.in ${name}.cpp @ONLY)
endfunction()
