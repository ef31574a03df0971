/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A configuration's environment variables. */
#include "base/json.h"
#include "suite/sections.h"

#define NAME_PATTERN "^[A-Za-z_][A-Za-z0-9_]*\\z"
/* These tie a worker to our private daemon, and to the runner. */
#define OURS_PATTERN                                                                               \
	"^LTTNG_(HOME|RUNDIR|UST_APP_PATH|UST_CTL_PATH|UST_REGISTER_TIMEOUT|BENCH_.*)\\z"
/* What a shell would expand in a search path. The dynamic linker has three names of its own. */
#define EXPANSION_PATTERN "(^|:)~|\\$(?!\\{?(ORIGIN|LIB|PLATFORM)\\b)"
#define SECRET_PATTERN "SECRET|TOKEN|PASSW|CREDENTIAL|AUTH|(^|_|API)(KEY|PASS|PWD)(_|$)"

static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, 0, 0);
}

static bool check_variable(const struct node *name, const struct node *value, GError **error)
{
	if (!matches(NAME_PATTERN, name->text))
		return node_mismatch(name, error, "a variable's name", "letters, digits and '_'");
	if (matches(OURS_PATTERN, name->text))
		return node_refuse(name, error, "a suite cannot set",
				   ", which lttng-bench must control");
	if (value->kind != NODE_TEXT || node_is_blank(value) || node_is_null(value))
		return node_mismatch(value, error, name->text, "text ('' for none)");
	/* The linker would skip the folder, and one library would be compared with itself. */
	if (g_str_has_prefix(name->text, "LD_") && matches(EXPANSION_PATTERN, value->text))
		return node_mismatch(value, error, name->text,
				     "written out, as no shell expands '~' or '$' here");
	return true;
}

static bool read_env(const struct key *key, const struct node *node, void *field, GError **error)
{
	if (node->kind != NODE_MAPPING)
		return node_mismatch(node, error, key->name, "a mapping of \"NAME: value\" pairs");
	if (!key_check_count(key, node, node_size(node), VARIABLES_MAX, error))
		return false;
	for (size_t i = 0; i < node_size(node); i++) {
		const struct node *name = node_key(node, i), *value = node_value(node, i);

		if (!check_variable(name, value, error))
			return false;
		strings_append(field, g_strconcat(name->text, "=", value->text, NULL));
	}
	return true;
}

static json_t *write_env(const struct key *key G_GNUC_UNUSED, const void *field)
{
	char *const *env = *(const GStrv *)field;
	json_t *object = env ? json_object() : NULL;

	for (; env && *env; env++) {
		g_auto(GStrv) parts = g_strsplit(*env, "=", 2);

		json_object_set_new(object, parts[0], json_text(parts[1]));
	}
	return object;
}

const struct key_type env_type = { read_env, write_env, true };

void env_hide_secrets(json_t *env)
{
	const char *name;
	json_t *value;

	json_object_foreach(env, name, value)
		if (g_regex_match_simple(SECRET_PATTERN, name, G_REGEX_CASELESS, 0))
			json_string_set(value, "(hidden)");
}
