"""Tables: reading them, generating them and editing them."""
