"""What a campaign of The Path Unending keeps."""
