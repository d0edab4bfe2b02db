forage_unit_test(view_history)
target_sources(view_history PRIVATE ${PROJECT_SOURCE_DIR}/src/view/history.c)
