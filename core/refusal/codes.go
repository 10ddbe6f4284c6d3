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
	Unmendable = define("unmendable",
		"The importer would refuse this file, and Unbale cannot mend it.",
		"Correct it at the source, convert to another format, or turn mending off to write it as it is.")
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
