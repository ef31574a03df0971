# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(wildcard cpu-hotplug/*.c)
