/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "provider/provider.h"

GStrv provider_options_split(char **arguments)
{
	g_autoptr(GStrvBuilder) split = g_strv_builder_new();

	for (; *arguments && !g_str_equal(*arguments, "--"); arguments++) {
		const char *word = *arguments;

		if (strlen(word) > 2 && word[0] == '-' && strchr("IDU", word[1]))
			g_strv_builder_add_many(split, (const char[]){ '-', word[1], '\0' },
						word + 2, NULL);
		else
			g_strv_builder_add(split, word);
	}
	g_strv_builder_addv(split, (const char **)arguments);
	return g_strv_builder_end(split);
}

void provider_options_clear(struct provider_options *options)
{
	g_strfreev(options->include_folders);
	g_strfreev(options->defines);
	g_strfreev(options->undefines);
	g_strfreev(options->patterns);
	g_free(options->language);
}
