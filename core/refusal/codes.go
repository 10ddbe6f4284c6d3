package refusal

// Refusals to open.
var (
	NotAnArchive = define("not_an_archive",
		"This is not an agent archive that Unbale knows.",
		"Choose a file that an agent platform exported, such as an .eliza-agent or a Letta .af.")
	BadHeader = define("bad_header",
		"The archive's header is broken.",
		"The file was cut short or altered. Download or export it again.")
	TooNew = define("too_new",
		"The archive is in a newer version of its format than Unbale reads.",
		"Update Unbale, or export the agent from an earlier release of its platform.")
	TooLarge = define("too_large",
		"The archive is larger than Unbale opens.",
		"Export the agent again with less in it, for example without logs or media.")
	PasswordRequired = define("password_required",
		"This archive is encrypted.",
		"Enter the password that was set when it was exported.")
	WrongPassword = define("wrong_password",
		"The password is wrong, or the file is damaged: encryption makes the two look alike.",
		"Check the password, minding capitals and spaces. If it is right, download or export the file again.")
	Damaged = define("damaged",
		"The archive's compressed data is damaged.",
		"Download or export the file again.")
	TooManyEntries = define("too_many_entries",
		"The archive has more entries than Unbale opens.",
		"Pack only the agent's own folder, without .git and node_modules.")
	UnsupportedMethod = define("unsupported_method",
		"The zip uses a compression method other than store and deflate.",
		"Unpack it and open the folder, or zip it again with default settings.")
	EncryptedZip = define("encrypted_zip",
		"This zip is protected by a password of its own, which Unbale does not read.",
		"Unpack it with that password, and open the folder.")
	UnsafePath = define("unsafe_path",
		"A name in the archive leads outside its folder.",
		"Do not unpack this file. Ask whoever made it for a new one.")
	AmbiguousArchive = define("ambiguous_archive",
		"Different programs would read this archive differently.",
		"Pack the folder again. If a stranger made the file, do not import it.")
	IdentityRequired = define("identity_required",
		"This file is encrypted with age, to a public key.",
		"Give the identity file that holds the matching secret key.")
	WrongIdentity = define("wrong_identity",
		"The file was not encrypted to this identity's key.",
		"Give the identity file that belongs to the recipient.")
	BadJSON = define("bad_json",
		"The file is not valid JSON.",
		"Mend that place in an editor, or export the agent again.")
)

// Refusals to write.
var (
	BadOption = define("bad_option",
		"An option is not valid.",
		"Check its name and value against the documentation.")
	NewPasswordRequired = define("new_password_required",
		"This format is always encrypted, so it needs a new password.",
		"Give a password of at least 12 characters.")
	BadNewPassword = define("bad_new_password",
		"A new password needs at least 12 characters and at most 1,024 bytes.",
		"A few unrelated words make a good one.")
	SecretsNeedEncryption = define("secrets_need_encryption",
		"Credentials can be kept only in an encrypted file.",
		"Encrypt the output, or let the credentials be removed.")
	ChooseAgent = define("choose_agent",
		"The file holds several agents, and the output holds one.",
		"Choose one by its name or its position.")
	NothingLeft = define("nothing_left",
		"Without what you left out, nothing of the agent remains.",
		"Leave out less.")
	Unmendable = define("unmendable",
		"The importer would refuse this file, and Unbale cannot mend it.",
		"Correct it at the source, convert to another format, or turn mending off to write it as it is.")
)

// Refusals to send, and a server's own.
var (
	InsecureURL = define("insecure_url",
		"Plain HTTP could be read and changed on the way.",
		"Use https://, or allow plain HTTP for this host if you trust the network.")
	WouldBeRefused = define("would_be_refused",
		"Nothing was sent, since the destination would refuse it.",
		"Let Unbale mend it, or leave something out to make it smaller. You can still save the file.")
	NoConnection = define("no_connection",
		"There is no connection to the server.",
		"Check the address, and that the server is running. You can still save the file.")
	ConnectionLost = define("connection_lost",
		"The connection broke before the answer was complete.",
		"You can still save the file.")
	CORSBlocked = define("cors_blocked",
		"The browser did not let this page read the server's answer.",
		"Have the server allow this page's origin, or use the command line.")
	Redirected = define("redirected",
		"The server answered with a redirect, which Unbale does not follow.",
		"Give the address that it leads to, if you trust it. A redirect to a log-in page means that a token is needed.")
	TimedOut = define("timed_out",
		"The server did not answer in time.",
		"A large import may need a longer timeout.")
	EndlessReply = define("endless_reply",
		"The server's answer did not end.",
		"Check that the address is the import's.")
	Unauthorized = define("unauthorized",
		"The server wants a token, or refuses this one.",
		"Give the server's password or API key as the token.")
	Forbidden = define("forbidden",
		"The server forbids this request.",
		"Check that the token has the right to import, and that a presigned address has not expired.")
	UploadTooLarge = define("upload_too_large",
		"The server refuses a file of this size.",
		"Leave out logs, conversations or documents, or raise the limit of the server or its proxy.")
	RateLimited = define("rate_limited",
		"The server has had too many requests.",
		"Wait a while, and send again.")
	NotRunning = define("not_running",
		"The server's agent is not running.",
		"Start it: Eliza imports and exports only through a running agent.")
	Rejected = define("rejected",
		"The server refused the request as invalid.",
		"Mend what it names, or check that its version takes this format. You can still save the file.")
	ServerError = define("server_error",
		"The server failed.",
		"Its log will say why.")
	UnexpectedReply = define("unexpected_reply",
		"The server's answer is not the one expected.",
		"Check the address and its port: it may lead to a proxy, a log-in page or another program.")
)

// Refusals that any call can give.
var (
	Cancelled = define("cancelled",
		"The work was cancelled.",
		"Nothing was changed. Start it again when you are ready.")
	Closed = define("closed",
		"This bundle is closed.",
		"Open the file again.")
	Internal = define("internal",
		"Unbale failed unexpectedly.",
		"Nothing was changed. This is a fault in Unbale: please report it, without attaching a private archive.")
)
