"""The client for a language model behind a server with OpenAI's chat completions."""
