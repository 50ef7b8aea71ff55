# The storage account must exist.
apiVersion: storage.azure.windlass.dev/v1beta1
kind: Container
metadata:
  name: team-assets # the container's name, unless crossplane.io/external-name gives another
spec:
  forProvider:
    storageAccountName: exampleaccount
    publicAccess: None # None | Blob | Container
    metadata: {team: web}
