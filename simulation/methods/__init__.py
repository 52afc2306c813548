"""The methods of evolution. Each is one file here, and is found by its settings class."""
