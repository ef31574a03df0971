/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "provider/source.h"

#include <sys/stat.h>

#define TEMPLATE_HEADER "lttng-bench-template.h"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *source_strip_template(const char *text)
{
	/* As for lttng-gen-tp(1), "# if" starts a comment and "#if" does not. Group 1 is kept. */
	g_autoptr(GRegex) pattern = g_regex_new(
		"(\"(?:\\\\.|[^\"\\\\\\n])*\"|'\\\\?.'|/\\*(?s:.*?)\\*/|//.*|"
		"#(?:include|define|undef|if|ifdef|ifndef|elif|else|endif|pragma|error)\\b(?:\\\\\\r?\\n|.)*)"
		"|#.*",
		G_REGEX_RAW, 0, NULL);

	if (g_str_has_prefix(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	return g_regex_replace(pattern, text, -1, 0, "\\1", 0, NULL);
}

/* The provider's name is only known once the header has been read without it. */
static bool wrap_template(struct source *source, const char *path, const char *provider,
			  struct compiler *compiler, GError **error)
{
	g_autoptr(GString) header = g_string_new(NULL);
	g_autofree char *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, error))
		return false;

	g_autofree char *stripped = source_strip_template(text);

	if (provider)
		g_string_printf(header,
				"#undef LTTNG_UST_TRACEPOINT_PROVIDER\n"
				"#define LTTNG_UST_TRACEPOINT_PROVIDER %s\n",
				provider);
	g_string_append(
		header,
		"#undef LTTNG_UST_TRACEPOINT_INCLUDE\n"
		"#define LTTNG_UST_TRACEPOINT_INCLUDE \"" TEMPLATE_HEADER "\"\n"
		"#if !defined(LTTNG_BENCH_TEMPLATE) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)\n"
		"#define LTTNG_BENCH_TEMPLATE\n"
		"#include <lttng/tracepoint.h>");
	compiler_blame(header, path);
	g_string_append_printf(header, "%s\n\n#endif\n#include <lttng/tracepoint-event.h>\n",
			       stripped);
	g_free(source->header);
	source->header = g_strdup(compiler_write(compiler, TEMPLATE_HEADER, header->str, error));
	return source->header != NULL;
}

/* The folder of a file, its parent, and so on. */
static GPtrArray *list_ancestors(const char *path)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

	do
		g_ptr_array_add(folders, g_path_get_dirname(path));
	while (strlen(path = folders->pdata[folders->len - 1]) > 1 && !g_str_equal(path, "//"));
	return folders;
}

/* The folder from which `include` leads to `header`; or, if that is NULL, to any file. */
static const char *find_root(const GPtrArray *folders, const char *include, const char *header)
{
	struct stat wanted = { 0 }, found;

	if (header && stat(header, &wanted))
		return NULL;
	for (guint i = 0; i < folders->len; i++) {
		g_autofree char *path = g_build_filename(folders->pdata[i], include, NULL);

		if (!stat(path, &found) &&
		    (!header || (found.st_dev == wanted.st_dev && found.st_ino == wanted.st_ino)))
			return folders->pdata[i];
	}
	return NULL;
}

/*
 * A header that was copied or renamed still has its old name in TRACEPOINT_INCLUDE. Left to
 * itself, LTTng would fail, or build the probes of the old file.
 */
static const char *make_root(struct compiler *compiler, const char *include, const char *header,
			     GError **error)
{
	const char *root = compiler_path(compiler, "include");
	g_autofree char *link = g_canonicalize_filename(include, root);
	g_autofree char *folder = g_path_get_dirname(link);

	if (g_path_is_absolute(include) || strstr(include, ".."))
		error_usage(error, "its TRACEPOINT_INCLUDE, %s, does not lead to it", include);
	else if (g_mkdir_with_parents(folder, 0700) || symlink(header, link))
		error_errno(error, "cannot create %s", link);
	else
		return root;
	return NULL;
}

static bool add_root(const struct source *source, const GPtrArray *folders,
		     struct compiler *compiler, GError **error)
{
	const char *quoted = source->listing->include;

	if (!quoted || strlen(quoted) < 3 || !strchr("\"<", *quoted))
		return error_usage(
			error,
			"it does not define LTTNG_UST_TRACEPOINT_INCLUDE as a file's name (a file of events alone must end in .tp)");

	g_autofree char *include = g_strndup(quoted + 1, strlen(quoted) - 2);
	bool own = source->listing->has_own_events;
	const char *root = find_root(folders, include, own ? source->header : NULL);

	if (own && !root && !(root = make_root(compiler, include, source->header, error)))
		return false;
	if (root) {
		compiler_add_flag(compiler, *quoted == '<' ? "-I" : "-iquote", root);
		compiler_add_flag(compiler, "-idirafter", root);
	}
	return true;
}

/* Which of the folders is the root of the header's own #includes is not known yet. */
static bool list_events(struct source *source, const GPtrArray *folders, struct compiler *compiler,
			GError **error)
{
	g_autoptr(GPtrArray) flags = g_ptr_array_new();

	g_ptr_array_add(flags, "-iquote");
	g_ptr_array_add(flags, folders->pdata[0]);
	for (guint i = 0; i < folders->len; i++) {
		g_ptr_array_add(flags, "-idirafter");
		g_ptr_array_add(flags, folders->pdata[i]);
	}
	g_ptr_array_add(flags, NULL);
	source->listing =
		listing_read(compiler, source->header, (const char *const *)flags->pdata, error);
	return source->listing &&
	       (source->listing->events->len ||
		error_usage(error, "it declares no tracepoint event (does it need a -D?)"));
}

static bool open_template(struct source *source, const char *path, const GPtrArray *folders,
			  struct compiler *compiler, GError **error)
{
	compiler_add_flag(compiler, "-iquote", compiler->folder);
	return wrap_template(source, path, NULL, compiler, error) &&
	       list_events(source, folders, compiler, error) &&
	       wrap_template(
		       source, path,
		       g_array_index(source->listing->events, struct listed_event, 0).provider,
		       compiler, error);
}

struct source *source_open(const char *path, struct compiler *compiler, GError **error)
{
	AUTO(source) source = g_new0(struct source, 1);
	g_autofree char *lower = g_ascii_strdown(path, -1);
	g_autofree char *given_folder = g_path_get_dirname(path);
	g_autofree char *folder = realpath(given_folder, NULL);
	g_autofree char *name = g_path_get_basename(path);

	source->header = g_build_filename(folder ?: given_folder, name, NULL);

	g_autoptr(GPtrArray) folders = list_ancestors(source->header);
	bool ok = g_str_has_suffix(lower, ".tp")
			  ? open_template(source, path, folders, compiler, error)
			  : list_events(source, folders, compiler, error) &&
				    add_root(source, folders, compiler, error);

	compiler_add_flag(compiler, "-iquote", folders->pdata[0]);
	compiler_add_flag(compiler, "-idirafter", folders->pdata[0]);
	return ok ? g_steal_pointer(&source) : NULL;
}

void source_destroy(struct source *source)
{
	if (!source)
		return;
	g_free(source->header);
	listing_destroy(source->listing);
	g_free(source);
}
