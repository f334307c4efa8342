/* act-model looks into a model file. docs/act-model.md is its manual. */
#include "core/model/learner.h"
#include "tools/model/command.h"
#include <locale.h>
#include <stdio.h>

enum {
  EXIT_USAGE = 2
};

static const Command *const COMMANDS[] = { &show_command, &plot_command, &chains_command,
                                           &path_command, &similarity_command };

static void
print_overview (void (*print) (const char *format, ...))
{
  print ("Usage: act-model COMMAND MODEL [ARGUMENT...] [OPTION...]\n\n"
         "Looks into a model that actlearn has saved. An activity is given by id or name.\n\n"
         "Commands:\n");
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    print ("  %-11s%-19s%s\n", COMMANDS[i]->name, COMMANDS[i]->arguments, COMMANDS[i]->summary);
  print ("\nExamples:\n");
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    print ("%s", COMMANDS[i]->examples);
  print ("\nact-model COMMAND --help lists a command's options.\n");
}

static int
fail (int status, const char *message)
{
  g_printerr ("act-model: %s\n", message);
  return status;
}

/* Leaves in @argv the command's name, the model and the other arguments. */
static gboolean
parse_options (const Command *command, int argc, char **argv, GError **error)
{
  g_autofree char *name = g_strconcat ("act-model ", command->name, NULL);
  g_autofree char *examples = g_strconcat ("Examples:\n", command->examples, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (command->arguments);

  g_set_prgname (name);
  g_option_context_set_summary (context, command->summary);
  g_option_context_set_description (context, examples);
  if (command->options)
    g_option_context_add_main_entries (context, command->options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if ((guint) argc == 2 + command->n_arguments)
    return TRUE;

  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "usage: %s %s [OPTION...]", name,
               command->arguments);
  return FALSE;
}

static int
run (const Command *command, int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  if (!parse_options (command, argc, argv, &error))
    return fail (EXIT_USAGE, error->message);

  g_autoptr (ActModel) model = act_model_load (argv[1], &error);
  if (!model
      || !command->run (&(Request){ model, act_model_get_map (model), argv[1], argv + 2 }, &error))
    return fail (EXIT_FAILURE, error->message);
  if (fflush (stdout) != 0 || ferror (stdout))
    return fail (EXIT_FAILURE, "the output could not be written");
  return EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  /* Text follows the user's character set, but numbers keep their decimal point. */
  setlocale (LC_CTYPE, "");

  if (argc < 2) {
    print_overview (g_printerr);
    return EXIT_USAGE;
  }
  for (guint i = 0; i < G_N_ELEMENTS (COMMANDS); i++)
    if (g_str_equal (argv[1], COMMANDS[i]->name))
      return run (COMMANDS[i], argc - 1, argv + 1);

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h")) {
    print_overview (g_print);
    return EXIT_SUCCESS;
  }
  if (g_str_equal (argv[1], "--version")) {
    g_print ("act-model %s\n", ACT_VERSION);
    return EXIT_SUCCESS;
  }
  g_autofree char *message =
      g_strdup_printf ("there is no command \"%s\"; see act-model --help", argv[1]);
  return fail (EXIT_USAGE, message);
}
