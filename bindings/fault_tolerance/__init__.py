# SPDX-License-Identifier: GPL-2.0-only
"""Failure detection, consensus and leader election on ns-3."""
