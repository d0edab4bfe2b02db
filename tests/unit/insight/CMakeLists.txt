forage_unit_test(insight_answers)
foreach(name importance kinship load response trend)
  target_sources(insight_answers PRIVATE ${PROJECT_SOURCE_DIR}/src/insight/${name}.c)
endforeach()
