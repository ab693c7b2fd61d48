"""The lessons: logic gates, step-by-step traces, the margin and capacity."""
