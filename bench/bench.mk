# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(filter-out bench/cli/main.c bench/lttng/unroot.c, \
	$(wildcard $(patsubst %,bench/%/*.c,base cli lttng measure results suite)))
LIBRARIES += glib-2.0 jansson gsl lttng-ctl yaml-0.1
PACKAGES += libglib2.0-dev libjansson-dev libgsl-dev liblttng-ctl-dev libyaml-dev lttng-tools \
	babeltrace2
