foreach(name genomes rules scores)
  forage_unit_test(robi_${name} robi)
endforeach()
