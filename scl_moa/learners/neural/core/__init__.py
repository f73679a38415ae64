"""What every neural strategy is written against: the network, its optimisers, memories."""
