package bundle

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var secretNames = []string{
	".env*", "*.env", ".dev.vars",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
	".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
	".dockercfg", ".s3cfg", ".boto", ".vault-token", "kubeconfig", "*.kubeconfig",
	"credentials", ".credentials.json", "credentials.json", "*_credentials.json", "credentials.toml", "credentials.y*ml",
	"client_secret*.json", "secrets.json", "secrets.toml", "secrets.y*ml",
	"*.tfstate", "*.tfstate.backup", "*.tfvars", "*.tfvars.json",
}

var secretFolders = []string{".env", ".envs", ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".secrets"}

func isSecretFolder(dir string) bool {
	return slices.Contains(secretFolders, strings.ToLower(filepath.Base(dir)))
}

func isSecretFile(file string) bool {
	lower := strings.ToLower(filepath.ToSlash(file))
	if strings.HasSuffix(lower, ".pub") {
		return false
	}
	return isSecretFolder(filepath.Dir(file)) || strings.HasSuffix(lower, "/.docker/config.json") ||
		slices.ContainsFunc(secretNames, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(lower))
			return matched
		})
}

// Each needs key material after its header, so that code which only mentions
// the header stays in. Apart, each has a literal prefix and is fast to search.
var privateKeys = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.){0,300}?[A-Za-z0-9+/]{40}`),
		regexp.MustCompile(`Private-Lines: \d+\s+[A-Za-z0-9+/]{40}`),
		regexp.MustCompile(`AGE-SECRET-KEY-1[A-Z0-9]{58}`),
	}
})

func holdsPrivateKey(text string) bool {
	return slices.ContainsFunc(privateKeys(), func(key *regexp.Regexp) bool { return key.MatchString(text) })
}
