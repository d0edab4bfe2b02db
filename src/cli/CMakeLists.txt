forage_module(cli arguments.c check.c cli.c completion.c csv.c export.c export_evaluations.c
  export_members.c failures.c fit_results.c help.c insight_status.c
  manual.c prune.c report.c results.c resume.c run.c score.c serve.c status.c sweep.c sweep_export.c
  sweep_status.c topics.c watch.c)
