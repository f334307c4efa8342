/* The commands of act-model. Each takes a model file, and then its own arguments. */
#pragma once
#include "core/model/model.h"

typedef struct {
  ActModel *model;
  const ActMap *map;
  const char *path; /* of the model file */
  char **arguments; /* those after it */
} Request;

typedef struct {
  const char *name;
  const char *arguments; /* as --help shows them */
  guint n_arguments;     /* after MODEL */
  const char *summary;
  const char *examples;
  const GOptionEntry *options; /* or %NULL */
  gboolean (*run) (const Request *request, GError **error);
} Command;

extern const Command show_command, plot_command, chains_command, path_command, similarity_command;
