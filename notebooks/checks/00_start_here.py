"""The exercises of lesson 0."""

from hybridlib import exercises as ex

ex.add(
    "0.1",
    "The price of novelty",
    (
        "Set Accuracy to the top and the others to zero, then do the same for Novelty.",
        "Compare the two positions of the marker on the accuracy axis.",
    ),
    solution="falls",
    mistakes={
        "rises": "If it did, there would be nothing to choose. Watch the marker's height.",
        "stays": "A little novelty is nearly free, but push the slider all the way.",
    },
)
