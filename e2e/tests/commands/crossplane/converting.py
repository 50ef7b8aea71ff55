"""Runs `windlass convert`, and reads its output."""

from tests.operator.tenant import merged


def convert(person, manifests, *arguments, exits=0):
    """The objects by kind and name, and standard error."""
    file = person.save(manifests, "in.yaml")
    found, said = person.manifests("convert", "-f", file, *arguments, exits=exits)
    return {(each["kind"], each["metadata"]["name"]): each for each in found}, said


def fields(objects, kind, name):
    return objects[kind, name]["spec"]["forProvider"]


def namespaced(manifest, namespace):
    version = manifest["apiVersion"].replace(".upbound.io/v1beta2", ".m.upbound.io/v1beta1")
    return merged(manifest, {"apiVersion": version, "metadata": {"namespace": namespace}})
