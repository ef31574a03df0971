/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <fcntl.h>
#include <sys/stat.h>

#include "results/json.h"

#define SIZE_MAX_BYTES ((size_t)RESULTS_SIZE_MAX_MIB << 20)
#define DATA_MEMBER "\"data\": {"

/* Not g_file_get_contents(), which has no limit. */
static bool read_file(const char *path, GString *text, GError **error)
{
	AUTO_FD fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	char block[1 << 16];
	ssize_t got = 1;

	if (fd < 0 || fstat(fd, &status))
		return error_usage(error, "%s", g_strerror(errno));
	while (got > 0) {
		if (MAX((guint64)status.st_size, text->len) > SIZE_MAX_BYTES)
			return error_usage(error, "larger than %d MiB, the limit for a result",
					   RESULTS_SIZE_MAX_MIB);
		got = TEMP_FAILURE_RETRY(read(fd, block, sizeof(block)));
		if (got < 0)
			return error_usage(error, "%s", g_strerror(errno));
		g_string_append_len(text, block, got);
		/* No JSON holds a NUL, so the parser has enough to refuse a device or a binary. */
		if (memchr(block, '\0', (size_t)got))
			break;
	}
	return true;
}

/* Just past the object that starts at `at`; NULL if the text ends first. */
static const char *skip_object(const char *at)
{
	for (size_t depth = 0; (at = strpbrk(at, "{}")); at++) {
		depth += *at == '{' ? 1 : (size_t)-1;
		if (!depth)
			return at + 1;
	}
	return NULL;
}

/*
 * Three quarters of a file are `data`, which we write last. It holds only safe names and numbers,
 * so its braces can be counted. A file that is laid out otherwise is left as it is.
 */
static void cut_passes(GString *text)
{
	const char *member = g_strrstr_len(text->str, (gssize)text->len, DATA_MEMBER);
	const char *start = member ? member + strlen(DATA_MEMBER) : NULL;
	const char *end = member ? skip_object(start - 1) : NULL;

	if (end && end[strspn(end, " \t\r\n")] == '}' && !strchr(end, '"'))
		g_string_erase(text, start - text->str, end - 1 - start);
}

static struct results *load(const char *path, bool with_passes, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct results *results = NULL;

	if (read_file(path, text, error)) {
		if (!with_passes && g_file_test(path, G_FILE_TEST_IS_REGULAR))
			cut_passes(text);
		results = results_parse(text->str, text->len, error);
	}
	if (!results)
		error_wrap(error, "cannot load %s", path);
	return results;
}

char *results_path(const char *path)
{
	return g_build_filename(
		path, g_file_test(path, G_FILE_TEST_IS_DIR) ? RESULTS_FILE_NAME : NULL, NULL);
}

struct results *results_load(const char *path, GError **error)
{
	return load(path, true, error);
}

GPtrArray *results_load_all(char *const *paths, bool with_passes, GError **error)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)results_destroy);

	for (; *paths; paths++) {
		g_autofree char *path = results_path(*paths);
		struct results *results = load(path, with_passes, error);

		if (!results)
			return NULL;
		g_ptr_array_add(all, results);
	}
	return g_steal_pointer(&all);
}
