- reason: The file comes from file_path or content_base64.
  findings: [wiki.upload_attachment optional file]
